"""The Integer type: signs, storage, text and the protocols of Python."""
