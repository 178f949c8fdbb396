from smartreply.cli import main

# The server's worker processes import this module too.
if __name__ == "__main__":
    main()
