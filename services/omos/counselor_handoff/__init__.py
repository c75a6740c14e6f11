"""Cases, and the people who answer them."""
