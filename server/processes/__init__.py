"""`tellerbox serve --processes N`: a front process takes every connection, and relays each request
to the worker process that holds its episode. A worker runs a lone server's application."""
