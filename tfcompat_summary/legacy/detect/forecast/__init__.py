"""What will happen when a program runs here, judged from its source and from what is installed.

`entries` finds the scripts of a folder, and `course` the lines that each of them runs. `lost_names`
and `unmended` find the lines that fail, each as an `Obstacle`. `outlook` puts these together.
"""
