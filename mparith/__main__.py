"""Print the version, the kernels in use and the settings."""

from mparith import info

if __name__ == "__main__":
    for name, value in info().items():
        print(f"{name}: {value}")
