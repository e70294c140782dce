"""What every app and the site share. It imports none of them."""
