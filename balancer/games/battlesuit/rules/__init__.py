"""What is legal and what happens. Numbers such as 6.04 cite the rulebook, and B17 a ruling."""
