"""A light Python picture of a module, which the analysis reads and the editor changes."""
