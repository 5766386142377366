"""What the words of a turn may mean, before anything is done about them."""
