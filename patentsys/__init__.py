"""Search, collect, rank and chart patents on your own machine. Start with `Library`."""
