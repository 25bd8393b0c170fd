"""The layout, the styles and every sentence of a report. This file lets them ship inside the package."""
