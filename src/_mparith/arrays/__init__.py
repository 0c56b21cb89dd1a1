"""Operations on NumPy arrays. Only `words` imports NumPy."""
