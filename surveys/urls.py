from django.urls import path

from .web import (
    dashboard,
    in_person,
    list_page,
    paper_api,
    participant_api,
    researcher_api,
    roster_page,
    sample_page,
    survey_page,
)

urlpatterns = [
    # Nearly every request is an answer, so it is tried first.
    path("api/participants/<slug:token>/answers/<int:position>/", participant_api.Answer.as_view(), name="api-answer"),
    # Pages
    path("", dashboard.home, name="home"),
    path("experiments/<int:pk>/", dashboard.overview, name="experiment"),
    path("experiments/<int:pk>/anonymise/", roster_page.anonymise_all, name="anonymise"),
    path("experiments/<int:pk>/classroom/", in_person.classroom, name="classroom"),
    path("experiments/<int:pk>/lists/", list_page.show_list, name="lists"),
    path("experiments/<int:pk>/outline/sample/", sample_page.sample_size, name="outline-sample"),
    path("experiments/<int:pk>/paper/", in_person.paper, name="paper"),
    path("experiments/<int:pk>/paper/<int:number>/", in_person.enter, name="enter-sheet"),
    path("experiments/<int:pk>/paper/print/", in_person.printable, name="printable"),
    path("experiments/<int:pk>/participants/", roster_page.roster, name="roster"),
    path("experiments/<int:pk>/participants/<int:number>/", roster_page.change_participant, name="change-participant"),
    path("experiments/<int:pk>/preview/", survey_page.preview, name="preview"),
    path("experiments/<int:pk>/progress/", dashboard.progress, name="progress"),
    path("experiments/<int:pk>/qr.svg", dashboard.qr_code, name="qr-code"),
    path("s/<slug:slug>/", survey_page.survey, name="survey"),
    # API
    path("api/experiments/<int:pk>/anonymise/", researcher_api.Anonymise.as_view(), name="api-anonymise"),
    path("api/experiments/<int:pk>/judgments.csv", researcher_api.JudgmentsCsv.as_view(), name="api-judgments"),
    path("api/experiments/<int:pk>/judgments.xlsx", researcher_api.JudgmentsXlsx.as_view(), name="api-judgments-xlsx"),
    path(
        "api/experiments/<int:pk>/participants.csv",
        researcher_api.ParticipantsCsv.as_view(),
        name="api-participants-csv",
    ),
    path("api/experiments/<int:pk>/participants/", researcher_api.Roster.as_view(), name="api-roster"),
    path(
        "api/experiments/<int:pk>/participants/<int:number>/",
        researcher_api.OneParticipant.as_view(),
        name="api-participant",
    ),
    path(
        "api/experiments/<int:pk>/participants/<int:number>/exclusion/",
        researcher_api.Exclusion.as_view(),
        name="api-exclusion",
    ),
    path("api/experiments/<int:pk>/sheets/", paper_api.Sheets.as_view(), name="api-sheets"),
    path("api/experiments/<int:pk>/sheets/<int:number>/", paper_api.OneSheet.as_view(), name="api-sheet"),
    path("api/participants/<slug:token>/", participant_api.Session.as_view(), name="api-session"),
    path("api/participants/<slug:token>/audio/<slug:key>/", participant_api.Audio.as_view(), name="api-audio"),
    path("api/participants/<slug:token>/comment/", participant_api.Comment.as_view(), name="api-comment"),
    path("api/surveys/<slug:slug>/audio/<slug:key>/", participant_api.AudioOfTestRun.as_view(), name="api-test-audio"),
    path("api/surveys/<slug:slug>/participants/", participant_api.Participants.as_view(), name="api-participants"),
]
