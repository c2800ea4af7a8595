"""Shows what each part of the model is worth, by scoring without it."""
