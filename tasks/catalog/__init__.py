"""The built-in templates, by app. The registry imports every module."""
