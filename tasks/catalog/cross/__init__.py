"""Work that crosses from one app into another."""
