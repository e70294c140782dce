"""The outline: a survey's parts, groups and questions, and the forms that change them."""
