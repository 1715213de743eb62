"""SQL shipped as package resources."""
