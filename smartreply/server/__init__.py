"""The HTTP interface, for hosts in other languages."""
