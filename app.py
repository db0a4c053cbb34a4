"""The dashboard alone: `streamlit run app.py`. `signalbox serve` adds the API and the scheduler."""

import streamlit as st

from signalbox.dashboard.navigation import main

app = st.App(main)
