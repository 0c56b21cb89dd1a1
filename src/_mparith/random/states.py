"""A source's saved state in the types that JSON has."""

from typing import Any


def to_plain(state: Any) -> Any:
    if isinstance(state, bytes):
        return {"hex": state.hex()}
    if isinstance(state, dict):
        return {name: to_plain(value) for name, value in state.items()}
    return state.tolist() if hasattr(state, "tolist") else state


def from_plain(state: Any) -> Any:
    if not isinstance(state, dict):
        return state
    if state.keys() == {"hex"}:
        return bytes.fromhex(state["hex"])
    return {name: from_plain(value) for name, value in state.items()}
