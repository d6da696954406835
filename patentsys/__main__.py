"""`python -m patentsys`, which is how schedulers start us."""

from patentsys.cli import main

if __name__ == "__main__":
    main()
