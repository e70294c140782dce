from django.contrib.auth.views import LogoutView
from django.urls import path

from . import ended_sessions, first_account, mail, passwords, people, sign_in, tokens

urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("session/", ended_sessions.session, name="session"),
    path("welcome/<str:secret>/", first_account.first_account, name="first-account"),
    path("account/", passwords.change_password, name="account"),
    path("password/", mail.ask_for_link, name="ask-for-link"),
    path("password/set/<str:number>/<str:token>/", passwords.set_password, name="set-password"),
    path("people/", people.people, name="people"),
    path("people/<int:person>/", people.change_person, name="change-person"),
    path("tokens/", tokens.tokens_page, name="tokens"),
    path("api/tokens/", tokens.Tokens.as_view(), name="api-tokens"),
    path("api/tokens/<int:token_id>/", tokens.OneToken.as_view(), name="api-token"),
]
