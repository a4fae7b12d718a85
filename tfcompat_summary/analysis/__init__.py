"""From a folder of runs to an answer.

trainer_files, trainer_texts ─► hparams ─► curves ─► grouping ─► alignment ─► comparison ─► plot

`grouping` takes the user's `choices` first. For the other runs, `members` and `names` find
settings and seeds, `resuming` joins parts, `evidence` decides, and `labels` and `advice` word it.
"""
