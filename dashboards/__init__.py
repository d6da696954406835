"""HTML templates, CSS and JavaScript, used as they are."""
