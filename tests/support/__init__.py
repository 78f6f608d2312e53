"""Made-up data, loopback servers and a scratch project, for the tests."""
