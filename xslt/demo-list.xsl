<!-- The demo's fictional office: a page of results, or its refusal of a query. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="shared/common.xsl"/>
  <xsl:import href="shared/demo.xsl"/>

  <xsl:template match="/html[body/main/@id = 'results']">
    <page>
      <total><xsl:value-of select="body/main/p/b[@id = 'total']"/></total>
      <next><xsl:value-of select="body/main/a[@rel = 'next']/@href"/></next>
      <xsl:for-each select="body/main/article/a"><link href="{@href}" number="{.}"/></xsl:for-each>
      <xsl:apply-templates select="body/main/article"/>
    </page>
  </xsl:template>

  <xsl:template match="/html[body/main/@id = 'error']">
    <page><error><xsl:value-of select="body/main"/></error></page>
  </xsl:template>
</xsl:stylesheet>
