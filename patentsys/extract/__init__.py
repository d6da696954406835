"""Bytes become XML, XSLT makes that the common record XML, and that becomes patents."""
