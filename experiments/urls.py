from django.urls import path

from .web import api, pages, reading_api, sentence_api, sentence_pages, sharing

urlpatterns = [
    # Pages
    path("experiments/<int:pk>/checks/", sentence_pages.checks, name="checks"),
    path("experiments/<int:pk>/close/", pages.close_survey, name="close"),
    path("experiments/<int:pk>/delete/", pages.delete, name="delete"),
    path("experiments/<int:pk>/duplicate/", pages.duplicate, name="duplicate"),
    path("experiments/<int:pk>/import/", sentence_pages.import_materials, name="import"),
    path("experiments/<int:pk>/open/", pages.open_survey, name="open"),
    path("experiments/<int:pk>/pause/", pages.pause_survey, name="pause"),
    path("experiments/<int:pk>/restore/", pages.restore, name="restore"),
    path("experiments/<int:pk>/sentences/", sentence_pages.sentences, name="sentences"),
    path("experiments/<int:pk>/sentences/<int:number>/", sentence_pages.correct, name="correct"),
    path("experiments/<int:pk>/settings/", pages.settings, name="settings"),
    path("experiments/<int:pk>/sharing/", sharing.sharing, name="sharing"),
    path("import/", sentence_pages.import_materials, name="import-new"),
    path("new/<slug:kind>/", pages.new_experiment, name="new-experiment"),
    path("new/<slug:kind>/reading/", pages.reading, name="new-experiment-reading"),
    # API
    path("api/experiments/", api.Experiments.as_view(), name="api-experiments"),
    path("api/experiments/<int:pk>/", api.OneExperiment.as_view(), name="api-experiment"),
    path("api/experiments/<int:pk>/close/", api.Close.as_view(), name="api-close"),
    path("api/experiments/<int:pk>/duplicate/", api.Duplicate.as_view(), name="api-duplicate"),
    path("api/experiments/<int:pk>/materials.csv", sentence_api.MaterialsCsv.as_view(), name="api-materials"),
    path("api/experiments/<int:pk>/materials/", sentence_api.MaterialsFile.as_view(), name="api-materials-file"),
    path("api/experiments/<int:pk>/open/", api.Open.as_view(), name="api-open"),
    path("api/experiments/<int:pk>/pause/", api.Pause.as_view(), name="api-pause"),
    path("api/experiments/<int:pk>/problems/", api.Problems.as_view(), name="api-problems"),
    path("api/experiments/<int:pk>/recordings/", sentence_api.Recordings.as_view(), name="api-recordings"),
    path("api/experiments/<int:pk>/recordings/<slug:key>/", sentence_api.OneRecording.as_view(), name="api-recording"),
    path("api/experiments/<int:pk>/restore/", api.Restore.as_view(), name="api-restore"),
    path("api/experiments/<int:pk>/sentences/<int:number>/", sentence_api.OneSentence.as_view(), name="api-sentence"),
    path("api/experiments/<int:pk>/shares/", sharing.Shares.as_view(), name="api-shares"),
    path("api/experiments/<int:pk>/shares/<path:email>/", sharing.OneShare.as_view(), name="api-share"),
    path("api/examples/", reading_api.PastedExamples.as_view(), name="api-pasted-examples"),
    path("api/levels/", reading_api.TypedLevels.as_view(), name="api-levels"),
    path("api/segments/", sentence_api.Segments.as_view(), name="api-segments"),
]
