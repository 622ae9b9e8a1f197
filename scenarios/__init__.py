"""The shipped scenarios, maps and trained players, installed as `balancer.scenarios`."""
