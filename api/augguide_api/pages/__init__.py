"""The web app: pages rendered on the server, in English, Spanish and Portuguese."""
