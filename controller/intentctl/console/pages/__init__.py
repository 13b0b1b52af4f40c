"""The pages. Each module here that has `routes`, a RouteTableDef, is served.

A GET handler returns `render(template, ...)`, and a POST handler `done(message)`. Either may raise
ClientError or ApiError, which is then shown in plain words. templates/page.html says what the
browser does with a page.
"""
