# iras
