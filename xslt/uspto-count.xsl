<!-- Patent Public Search: the reply to a count. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="shared/uspto-json.xsl"/>

  <xsl:template match="/json[numResults]">
    <page><total><xsl:value-of select="numResults"/></total></page>
  </xsl:template>

  <xsl:template match="/json[error]" priority="1"><xsl:apply-templates select="." mode="error"/></xsl:template>
</xsl:stylesheet>
