"""The user's own fitted model, as plain arrays that can be saved without a pickle."""
