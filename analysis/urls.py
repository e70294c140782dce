from django.urls import path

from .web import api, archives, figure_page, import_api, import_pages, plan_page, recipe_api, recipe_pages, results_page

urlpatterns = [
    # Pages
    path("analyse/", import_pages.import_results, name="import-results"),
    path("archives/", archives.open_archive, name="open-archive"),
    path("experiments/<int:pk>/analyses/", recipe_pages.recipes, name="recipes"),
    path("experiments/<int:pk>/analyses/new/", recipe_pages.new_recipe, name="new-recipe"),
    path("experiments/<int:pk>/analyses/<int:recipe>/", results_page.results, name="recipe-results"),
    path("experiments/<int:pk>/analyses/<int:recipe>/copy/", recipe_pages.copy_recipe, name="copy-recipe"),
    path("experiments/<int:pk>/analyses/<int:recipe>/delete/", recipe_pages.remove_recipe, name="delete-recipe"),
    path("experiments/<int:pk>/analyses/<int:recipe>/edit/", recipe_pages.edit_recipe, name="edit-recipe"),
    path("experiments/<int:pk>/mapping/", import_pages.change_mapping, name="mapping"),
    path("experiments/<int:pk>/plan/", plan_page.plan, name="plan"),
    path("experiments/<int:pk>/plan/<int:job>/", plan_page.plan_job, name="plan-job"),
    path("experiments/<int:pk>/rehearsal/<str:effect>/", results_page.results, name="rehearsal"),
    path("experiments/<int:pk>/rehearsal/<str:effect>/<int:recipe>/", results_page.results, name="recipe-rehearsal"),
    path("experiments/<int:pk>/results/", results_page.results, name="results"),
    path("experiments/<int:pk>/results/<int:job>/", results_page.job_state, name="results-job"),
    path(
        "experiments/<int:pk>/results/<int:job>/figures/<int:contrast>/<slug:figure>/",
        figure_page.figure_page,
        name="figure",
    ),
    # API
    path("api/archives/", archives.Archives.as_view(), name="api-archives"),
    path("api/experiments/<int:pk>/analyses/", api.Analyses.as_view(), name="api-analyses"),
    path("api/experiments/<int:pk>/analyses/<int:job>/", api.OneAnalysis.as_view(), name="api-analysis"),
    path(
        "api/experiments/<int:pk>/analyses/<int:job>/<str:name>", api.AnalysisFile.as_view(), name="api-analysis-file"
    ),
    path("api/experiments/<int:pk>/archive.zip", archives.Archive.as_view(), name="api-archive"),
    path("api/experiments/<int:pk>/examples.tex", api.Examples.as_view(), name="api-examples"),
    path("api/experiments/<int:pk>/mapping/", import_api.ImportMapping.as_view(), name="api-mapping"),
    path("api/experiments/<int:pk>/myers.txt", api.MyersFile.as_view(), name="api-myers"),
    path("api/experiments/<int:pk>/plans/", api.Plans.as_view(), name="api-plans"),
    path(
        "api/experiments/<int:pk>/preregistration.txt", recipe_api.Preregistration.as_view(), name="api-preregistration"
    ),
    path("api/experiments/<int:pk>/recipes/", recipe_api.Recipes.as_view(), name="api-recipes"),
    path("api/experiments/<int:pk>/recipes/<int:recipe>/", recipe_api.OneRecipe.as_view(), name="api-recipe"),
    path(
        "api/experiments/<int:pk>/recipes/<int:recipe>/analyses/",
        recipe_api.RecipeAnalyses.as_view(),
        name="api-recipe-analyses",
    ),
    path("api/imports/", import_api.Imports.as_view(), name="api-imports"),
]
