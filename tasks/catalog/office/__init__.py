"""Work that comes by mail and is backed by documents."""
