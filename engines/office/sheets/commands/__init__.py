"""The requests that make, edit and read workbooks."""
