"""How we ask a site for pages: one module for each policy."""
