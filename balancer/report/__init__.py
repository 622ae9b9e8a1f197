"""Text, pictures and pages made from scenarios, results and replays."""
