SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#routes",
  validatorUrl: null,
  persistAuthorization: true,
  // The routes push the refusals down as they appear, so a link to one is followed again.
  onComplete: () => setTimeout(() => document.querySelector(":target")?.scrollIntoView({ block: "center" })),
});
