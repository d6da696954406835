<!-- Patent Public Search: a page of results. Its numFound counts only this page, so it gives no total. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="shared/uspto-json.xsl"/>

  <xsl:template match="/json[patents or numFound = 0]">
    <page><xsl:apply-templates select="patents" mode="patent"/></page>
  </xsl:template>

  <xsl:template match="/json[error]" priority="1"><xsl:apply-templates select="." mode="error"/></xsl:template>
</xsl:stylesheet>
