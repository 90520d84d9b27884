# A plain `include:` would forget the included file's default target.
workflow.include("workflow/Snakefile", overwrite_default_target=True)
