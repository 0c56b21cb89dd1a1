"""`python -m mparith` is the `mparith` command."""

from mparith._command import main

if __name__ == "__main__":
    raise SystemExit(main())
