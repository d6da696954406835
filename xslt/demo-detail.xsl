<!-- The demo's fictional office: one document. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="shared/common.xsl"/>
  <xsl:import href="shared/demo.xsl"/>

  <xsl:template match="/html[body/main/@id = 'document']">
    <page><xsl:apply-templates select="body/main/article"/></page>
  </xsl:template>
</xsl:stylesheet>
