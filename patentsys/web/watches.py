"""Watches, their changes, and the feed of those."""

from flask import Blueprint

routes = Blueprint("watches", __name__, url_prefix="/watches")
