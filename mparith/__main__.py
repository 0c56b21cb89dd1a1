"""Print the version, the kernels in use and the settings."""

from mparith import info

if __name__ == "__main__":
    print(*(f"{name}: {value}" for name, value in info().items()), sep="\n")
