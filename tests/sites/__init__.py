"""Five sites with the clutter of real ones. The model is not trained on them."""
