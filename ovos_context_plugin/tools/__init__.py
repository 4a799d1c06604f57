"""The command line, check and graph, the test harness, enable and doctor."""
