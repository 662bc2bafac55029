"""The `bayesproof` command."""

from proofs_checks._app.cli import app


def main() -> None:
    app(prog_name="bayesproof")


if __name__ == "__main__":
    main()
