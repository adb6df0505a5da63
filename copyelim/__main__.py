"""`python -m copyelim`."""

from copyelim.cli import main

if __name__ == "__main__":
    main(prog_name="copyelim")
