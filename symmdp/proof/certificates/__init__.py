"""What the checker can confirm about a model. It reads the model's rows as written."""
