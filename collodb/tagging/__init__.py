"""Finding listed phrases in new text: to join them, or to count them."""
